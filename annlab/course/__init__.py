"""The course around the checks: notebooks, the learner's folder and their progress."""
