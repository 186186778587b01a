"""The Review page: its header, the editor's component, and the routes that the editor calls."""
