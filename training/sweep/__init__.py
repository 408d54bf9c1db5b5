"""A round's runs: the search for a schedule, the race of shuffles, their soup, and the choice among them."""
