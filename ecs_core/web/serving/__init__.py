"""The HTTP side of the app: starting it, signing in, the guard, and what routes share."""
