/* Any number of meals. The forks and the ticket go back in any order. */
spec Dines;
var Seat : int;
process philosopher = in('tag', ?Seat). thinking;
process thinking = choice (
    in('ticket'). in('fork', Seat). in('fork', (Seat + 1) MOD 3). eating
  | out('done', Seat). NIL);
process eating =
  random(out('fork', Seat). out('fork', (Seat + 1) MOD 3). out('ticket')).
  thinking
endspec

spec StaysForFourMeals;
process philosopher =
  if (CNT(in('ticket')) < 4
  then not out('done', int). philosopher
  else rep(, , *). NIL)
endspec
