# Run by `./dev screenshot`. The loop lets GTKWave finish drawing.
for {set i 0} {$i < 50} {incr i} {
  gtkwave::nop
  after 10
}
gtkwave::/File/Grab_To_File $env(PICTURE)
gtkwave::/File/Quit
