"""List, show, export and forget drivers' profiles."""
