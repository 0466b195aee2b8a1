from testing.cases import check_rewrite


def test_removes_a_whole_chain():
    check_rewrite(
        "g (float[2] x) => (float[2] y) { a = Tanh(x) b = Mul(a, a) y = Relu(x) }", "Relu"
    )
