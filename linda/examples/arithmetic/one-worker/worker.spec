/* These views hold only of a worker that sees every task. Neither allows NIL until it has seen what it waits for. */
spec AddsAtLeastOnce;
var Id : int;
    Op : str;
process worker =
  in(?Id, ?Op). in(Id, ?int, ?int). out(Id, int).
  if (Op = '+' then added else worker);
process added =
  in(?Id, ?Op).
  if (Op = 'stop' then out(Id, Op). NIL else in(Id, ?int, ?int). out(Id, int). added)
endspec

spec SomeAnswerIs11;
process worker = choice (out(int, 11). rep(, , *). NIL | *. worker)
endspec
