# Fails if a shader gives a one-element array any index but 0. See
# generators/common/single_registers.h.
FNR == 1 { split("", singles) }

/^ *[a-z0-9]+ _[A-Za-z0-9_]+\[[0-9]+\];/ {
  split($2, parts, /[][]/)
  if (parts[2] == 1) singles[parts[1]]; else delete singles[parts[1]]
  next
}

{
  for (name in singles) {
    if (index($0, " " name "[") && !index($0, " " name "[0]")) {
      print FILENAME ":" FNR ": " name " has one element:" $0
      failed = 1
    }
  }
}

END { exit failed }
