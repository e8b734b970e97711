"""The alcohol branch: ICA, Kantorovich distance, DEWMA and a KDE limit."""
