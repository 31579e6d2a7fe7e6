"""The plug-in interface, and the controllers that are built on it."""
