"""Several processes on one run: workers that Dask schedules, or peers with no master. They share only the store."""
