"""The other end of UCI: the client, players, clocks, ratings, and labelling positions."""
