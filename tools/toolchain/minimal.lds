/* Notes on how glibc and the start-up code were compiled, which stripping keeps. */
SECTIONS { /DISCARD/ : { *(.gnu.build.attributes*) } } INSERT AFTER .text;
