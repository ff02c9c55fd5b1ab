"""The one kind of failure that the planner reports without a traceback."""


class PlanError(Exception):
    """A fault in a manifest, a tuning file or the build's options."""
