"""The statistics of the reports, as pure functions. Every interval is 95%, and every test two-sided."""
