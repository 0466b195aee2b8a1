import subprocess


def test_it_reads_the_seven():
    printed = subprocess.check_output(["examples/digits/embedded"], text=True)
    assert printed.startswith("7, with probability 0.9")
