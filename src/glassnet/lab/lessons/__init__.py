"""The Learn page's course: its files, its experiments, and the numbers on its printed pages."""
