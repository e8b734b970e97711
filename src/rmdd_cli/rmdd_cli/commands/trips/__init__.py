"""List stored trips, name their drivers, and move them from vehicles to an office."""
