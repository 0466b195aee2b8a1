import subprocess


def classify(model):
    return subprocess.run(["examples/c/classify", model], capture_output=True, text=True)


def test_it_reads_the_seven():
    assert classify("examples/digits/digits.onnx").stdout.startswith("7, with probability 0.9")


def test_it_reports_an_error():
    result = classify("absent.onnx")
    assert result.returncode == 1
    assert "absent.onnx" in result.stderr
