# Run by `./dev screenshot`. The marker goes on cycle 1352, in which the airbag's deploy! is granted.
gtkwave::setMarker 27040
# Let GTKWave finish drawing.
for {set i 0} {$i < 50} {incr i} {
  gtkwave::nop
  after 10
}
gtkwave::/File/Grab_To_File $env(PICTURE)
gtkwave::/File/Quit
