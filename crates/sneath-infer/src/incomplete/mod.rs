//! Neighbour joining with missing distances.
