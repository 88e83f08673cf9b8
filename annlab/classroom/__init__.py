"""For teachers: handing out an assignment, and grading a class's work under confinement."""
