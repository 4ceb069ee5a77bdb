/* With five queens, each is always 2, or always 3, columns on from the one before. */
spec Searches;
var Q : int;
process worker =
  in('board', ?Q).
  random(
    out('solution', Q, (Q+2) MOD 5, (Q+4) MOD 5, (Q+6) MOD 5, (Q+8) MOD 5).
    out('solution', Q, (Q+3) MOD 5, (Q+6) MOD 5, (Q+9) MOD 5, (Q+12) MOD 5)).
  out('searched', Q).
  NIL
endspec
