"""The course around the checks: notebooks, the learner's folder and their progress."""


class CourseError(Exception):
    """Something that the user can put right. The message says what."""
