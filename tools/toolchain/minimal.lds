/* Notes on how the program and the start-up code were compiled, which stripping keeps. */
SECTIONS { /DISCARD/ : { *(.gnu.build.attributes* .comment) } } INSERT AFTER .text;
