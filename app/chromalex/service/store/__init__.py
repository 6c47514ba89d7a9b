"""Everything kept in the home folder."""
