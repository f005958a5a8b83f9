"""What Python and Jupyter show: tables for results, figures, and the progress of a run."""
