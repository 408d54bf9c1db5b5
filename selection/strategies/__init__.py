"""Each strategy is a function from a Pool to a Ranking, named in the registry."""
