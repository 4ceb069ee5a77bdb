spec Calculates;
var Id, X, Y : int;
    Op : str;
process worker =
  in(?Id, ?Op).
  if (Op = 'stop' then out(Id, Op). NIL else in(Id, ?X, ?Y). answer);
process answer =
  if (Op = '+' then out(Id, X + Y). worker
  else if (Op = '-' then out(Id, X - Y). worker
  else if (Op = '*' then out(Id, X * Y). worker
  else out(Id, X DIV Y). worker)))
endspec

/* out(*) beats *, so an out always leads to afterOut. */
spec NeverTwoOutsInARow;
process worker = choice (NIL | out(*). afterOut | *. worker);
process afterOut = choice (NIL | not out(*). worker)
endspec
