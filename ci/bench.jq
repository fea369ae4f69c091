# Turns Google Benchmark's results into ratios, and fails if one misses its target.
def runs: [.[].benchmarks[] | select(.run_type == "iteration")]
  | group_by(.run_name)
  | map({key: (.[0].run_name | split("/")[0:2] | join("/")),
         value: {ms: (map(.real_time) | add / length), best: (map(.real_time) | min),
                 median: (map(.real_time) | sort | .[length / 2 | floor]),
                 peak: (map(.peak_MB // 0) | max), exit: (map(.exit // 0) | max)}})
  | from_entries;
def figure: . * 100 | round / 100;
def row($name; $value; $sign; $target):
  {ok: (if $sign == "<=" then $value <= $target elif $sign == ">=" then $value >= $target else true end),
   text: "\($name): \($value | figure)\(if $sign == "" then "" else " (target \($sign) \($target))" end)"};

runs as $r
| def ratio($a; $b): $r[$a].ms / $r[$b].ms;
  def corpus($c; $sign; $target):
    row("\($c): the floor, ms"; $r["\($c)/floor"].ms; ""; 0),
    row("\($c): round-trip --jobs 1 / floor"; ratio("\($c)/round-trip 1"; "\($c)/floor"); $sign; $target),
    row("\($c): speed-up of --jobs 2"; ratio("\($c)/round-trip 1"; "\($c)/round-trip 2");
        if $sign == "" then "" else ">=" end; 1.7);
[ if $mode == "against" then
    # Real: both the best and the median run are more than a tenth slower.
    ($r | keys[] | select(startswith("new/")) | .[4:]) as $name
    | [$r["old/" + $name], $r["new/" + $name]] as [$old, $new]
    | row("\($name): \($old.best | round) ms -> \($new.best | round) ms, new / old";
          [$new.best / $old.best, $new.median / $old.median] | min; "<="; 1.1)
  elif $mode == "own" then
    corpus("own"; ""; 0),
    row("own: read-back --jobs 1 / floor"; ratio("own/read-back"; "own/floor"); ""; 0),
    row("own: peak MB of round-trip --jobs 2"; $r["own/round-trip 2"].peak; ""; 0)
  else
    corpus("dense"; "<="; 2.2), corpus("install"; "<="; 1.5),
    (("decode", "encode") as $way
     | row("obfuscation \($way): speed / SHA-256's";
           ratio("dense/obfuscation sha256"; "dense/obfuscation \($way)"); ">="; 3)),
    row("dense: read-back --jobs 1 / floor"; ratio("dense/read-back"; "dense/floor"); "<="; 25),
    (("dense", "dense-10", "huge") as $c
     | row("\($c): peak MB of round-trip --jobs 2"; $r["\($c)/round-trip 2"].peak; "<="; 100)),
    row("twins: round-trip by a page / by the invk codec"; ratio("twins/cond"; "twins/invk"); "<="; 2.5),
    row("freedoom1.wad: peak MB of round-trip"; $r["freedoom1/round-trip"].peak; "<="; 150),
    (($r | keys[] | select(test("^(files|entry)-10/"))) as $name
     | row("\($name): time / that of a tenth"; ratio($name; $name | sub("-10/"; "-1/")); "<="; 11)),
    row("commands that should have succeeded, but did not";
        [$r | to_entries[] | select(.value.exit != 0 and (.key | endswith("/diff") | not))] | length; "<="; 0)
  end ]
| "", (.[] | "\(if .ok then "ok  " else "MISS" end)  \(.text)"),
  (if all(.ok) then empty else "A figure misses its target.\n" | halt_error(1) end)
