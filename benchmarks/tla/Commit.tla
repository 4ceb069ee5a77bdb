---- MODULE Commit ----
\* The state graph of models/protocols/whole-commit.ccs.
EXTENDS Naturals
CONSTANT N
VARIABLES at, boss, heard, sent

Sites == 1..N

Init == /\ at = [r \in Sites |-> "working"]
        /\ boss = "working"
        /\ heard = {}
        /\ sent = {}

Boss == /\ boss = "working"
        /\ \/ \E r \in sent : heard' = heard \cup {r} /\ UNCHANGED boss
           \/ heard = Sites /\ boss' = "committed" /\ UNCHANGED heard
           \/ boss' = "aborted" /\ UNCHANGED heard
        /\ UNCHANGED <<at, sent>>

Vote(r) == /\ at[r] = "working"
           /\ at' = [at EXCEPT ![r] = "ready"]
           /\ sent' = sent \cup {r}
           /\ UNCHANGED <<boss, heard>>

Quit(r) == /\ at[r] = "working"
           /\ at' = [at EXCEPT ![r] = "aborted"]
           /\ UNCHANGED <<boss, heard, sent>>

Obey(r) == /\ boss # "working"
           /\ at' = [at EXCEPT ![r] = boss]
           /\ UNCHANGED <<boss, heard, sent>>

Next == Boss \/ \E r \in Sites : Vote(r) \/ Quit(r) \/ Obey(r)
====
