--- !Passed
Pass:            udiv-shift
Name:            Shifted
DebugLoc:        { File: sample.c, Line: 2, Column: 12 }
Function:        eighth
Args:
  - String:          'division by 8 became a shift'
...
--- !Missed
Pass:            udiv-shift
Name:            Missed
Function:        victim
Args:
  - String:          'division by 7 isn''t a shift'
...
