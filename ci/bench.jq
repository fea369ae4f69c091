# Holds the results that ci/bench gathered against their targets, and fails if one is missed.
def figure: . * 100 | round / 100;
def row($name; $value; $sign; $target):
  {ok: (if $sign == "<=" then $value <= $target elif $sign == ">=" then $value >= $target else true end),
   text: "\($name): \($value | figure)\(if $sign == "" then "" else " (target \($sign) \($target))" end)"};
def only($what): if length == 1 then .[0] else "no one result for \($what)\n" | halt_error(2) end;

. as $all
| def run($name): $all | map(select(.run == $name)) | only($name);
  def measure($run; $name): run($run).measures | map(select(.name == $name)) | only("\($run): \($name)");
  def ratio($run; $a; $b): measure($run; $a).mean_seconds / measure($run; $b).mean_seconds;
  def peak($name): $all | map(select(.peak == $name)) | only($name) | .megabytes;
  def stage($name):
    [$all[].benchmarks[]? | select(.aggregate_name == "mean" and (.run_name | startswith($name + "/")))]
    | only($name) | .real_time;
  def floor_of($run): row("\($run): the floor, ms"; 1000 * measure($run; "floor").mean_seconds; ""; 0);
  def over_floor($title; $run; $name; $sign; $target):
    measure($run; $name) as $it
    | row("\($title) / floor"; $it.ratio; $sign; $target)
    | .text += "; repeats \($it.least_ratio | figure) to \($it.most_ratio | figure)";
  def corpus($c; $sign; $target):
    floor_of($c),
    over_floor("\($c): round-trip --jobs 1"; $c; "round-trip 1"; $sign; $target),
    row("\($c): speed-up of --jobs 2"; ratio($c; "round-trip 1"; "round-trip 2");
        if $sign == "" then "" else ">=" end; 1.7);
  def daily_and_twins:
    floor_of("daily"),
    ((["round-trip", 1.7], ["gate, full set", 10], ["gate, hashes only", 4], ["query", 6], ["report", 30])
     | over_floor("daily: \(.[0])"; "daily"; .[0]; "<="; .[1])),
    row("twins: round-trip by a page / by the invk codec"; ratio("twins"; "cond"; "invk"); "<="; 2);
[ if $mode == "daily" then daily_and_twins
  elif $mode == "large" then
    ("page", "stored", "deflated") as $kind
    | floor_of($kind), over_floor("\($kind): round-trip"; $kind; "round-trip"; "<="; 1.5),
      (("round-trip", "accept", "gate") | row("\($kind): peak MB of \(.)"; peak("\($kind) \(.)"); "<="; 256)),
      (("export", "build", "diff", "merge", "report") | row("\($kind): peak MB of \(.)"; peak("\($kind) \(.)"); ""; 0))
  elif $mode == "own" then
    corpus("own"; ""; 0),
    over_floor("own: read-back --jobs 1"; "text"; "read-back"; ""; 0),
    row("own: peak MB of round-trip --jobs 2"; peak("own"); ""; 0)
  else
    daily_and_twins,
    corpus("dense"; "<="; 2.2), corpus("install"; "<="; 1.5),
    row("install: survey / round-trip"; ratio("install"; "survey"; "round-trip 1"); "<="; 3),
    row("install: peak MB of survey --jobs 1"; peak("survey"); ""; 0),
    (("decode", "encode") as $way
     | row("obfuscation \($way): speed / SHA-256's";
           stage("obfuscation sha256") / stage("obfuscation \($way)"); ">="; 3)),
    over_floor("dense: read-back --jobs 1"; "text"; "read-back"; "<="; 25),
    (("dense", "dense-10", "huge") as $c | row("\($c): peak MB of round-trip --jobs 2"; peak($c); "<="; 100)),
    row("freedoom1.wad: peak MB of round-trip"; peak("freedoom1"); "<="; 150),
    (("round-trip", "export", "build", "diff", "merge", "show", "query", "report") as $command
     | row("100 MB of u16 samples: peak MB of \($command)"; peak("samples \($command)"); "<="; 500)),
    (("items", "starts") as $page
     | row("a million shuffled strings, by \($page): peak MB of round-trip"; peak("strings \($page)"); "<="; 200)),
    (("entry-10", "pack-10", "zip-10") as $c
     | row("\($c): peak MB of round-trip"; peak("\($c) round-trip"); ""; 0),
       (("diff", "report") as $command
        | row("\($c): peak of \($command) / round-trip's"; peak("\($c) \($command)") / peak("\($c) round-trip");
              if $c == "entry-10" then "" else "<=" end; 3))),
    (("files", "entry", "pack", "zip") as $shape
     | (run("scaling \($shape)").measures[].name | select(endswith(" large"))[:-6]) as $command
     | row("\($shape): \($command), time / that of a tenth";
           10 * ratio("scaling \($shape)"; "\($command) large"; "\($command) small"); "<="; 11))
  end ]
| "", ($all | map(.machine // empty)[0]), (.[] | "\(if .ok then "ok  " else "MISS" end)  \(.text)"),
  (if all(.ok) then empty else "A figure misses its target.\n" | halt_error(1) end)
