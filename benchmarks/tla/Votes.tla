---- MODULE Votes ----
\* models/bench/commit.ccs. Members are the resource managers.
EXTENDS TLC
CONSTANT Members
VARIABLES phase, sent, heard, decision

Init == /\ phase = [r \in Members |-> "working"]
        /\ sent = {}
        /\ heard = {}
        /\ decision = "none"

\* Once it has decided, the coordinator forgets the votes.
Coordinator == /\ decision = "none"
               /\ \/ \E r \in sent \ heard : heard' = heard \cup {r} /\ UNCHANGED decision
                  \/ heard = Members /\ decision' = "committed" /\ heard' = {}
                  \/ decision' = "aborted" /\ heard' = {}
               /\ UNCHANGED <<phase, sent>>

Vote(r) == /\ phase[r] = "working"
           /\ phase' = [phase EXCEPT ![r] = "prepared"]
           /\ sent' = sent \cup {r}
           /\ UNCHANGED <<heard, decision>>

Quit(r) == /\ phase[r] = "working"
           /\ phase' = [phase EXCEPT ![r] = "aborted"]
           /\ UNCHANGED <<sent, heard, decision>>

Obey(r) == /\ decision # "none"
           /\ phase[r] \in {"working", "prepared"}
           /\ phase' = [phase EXCEPT ![r] = decision]
           /\ UNCHANGED <<sent, heard, decision>>

Next == Coordinator \/ \E r \in Members : Vote(r) \/ Quit(r) \/ Obey(r)

Safe == \A r, s \in Members : ~(phase[r] = "committed" /\ phase[s] = "aborted")
Swaps == Permutations(Members)
====
