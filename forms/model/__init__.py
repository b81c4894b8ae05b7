"""The facts that pass between the modules: Form, Query, Step, Page and Outcome."""
