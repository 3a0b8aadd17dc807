"""Steps that train a PyTorch model, which they get as an argument or have captured."""

import copy

import lockstep as ls
import pytest
import torch

pytestmark = [pytest.mark.no_sanitize, pytest.mark.filterwarnings("error::lockstep.CheckWarning")]
X = torch.linspace(-1, 2, 12).view(4, 3)
CALLS = 0


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)


def caught_at(function, *args, **options):
    with pytest.raises(ls.Mismatch) as caught:
        function(*args, **options)
    return caught.value.report["mismatches"][0]["at"]


def test_gradients_that_a_call_leaves_on_its_arguments_are_compared():
    model = torch.nn.Linear(3, 2)
    whole = lambda m, x: m(x).sum().backward()
    rows = lambda m, x: [m(row).sum().backward() for row in x.flip(0)] and None
    ls.assert_match(whole, rows, args=(model, X))
    at = caught_at(ls.assert_match, whole, lambda m, x: whole(m, x[1:]), args=(model, X))
    assert at == 'arguments.grad["args[0].weight"]'
    assert model.weight.grad is None


def test_an_optimiser_gets_the_gradients_that_its_weights_had():
    model = torch.nn.Linear(3, 2)
    model(X).sum().backward()

    def by_hand(weights, rate):
        for each in weights:
            if each.grad is not None:
                each.data -= rate * each.grad

    library, weights = lambda w: torch.optim.SGD(w, 0.1).step(), list(model.parameters())
    ls.assert_match(library, lambda w: by_hand(w, 0.1), args=(weights,))
    caught_at(ls.assert_match, library, lambda w: by_hand(w, 0.2), args=(weights,))


def trainer(model, optimiser, order=lambda x: x):
    def step(x):
        optimiser.zero_grad()
        loss = model(order(x)).square().mean()
        loss.backward()
        optimiser.step()
        return loss.detach()

    return step


def test_a_captured_model_starts_alike_in_every_call_and_its_update_is_compared():
    model = torch.nn.Linear(3, 2)
    slow, fast = (torch.optim.SGD(model.parameters(), rate, momentum=0.9) for rate in (0.1, 0.2))
    step = trainer(model, slow)
    step(X)
    state = lambda: (model.state_dict(), model.bias.grad, slow.state_dict(), fast.state_dict())
    before = copy.deepcopy(state())
    ls.check(step, trainer(model, slow, lambda x: x.flip(0)), "f32 x[4][3]=-3..3", cases=30)
    at = caught_at(ls.assert_match, step, trainer(model, fast), args=(X,))
    assert at.startswith("model.weights")
    ls.assert_close(before, state(), exact=True)


def test_a_search_whose_only_effect_is_on_a_model_has_compared_something():
    model, inputs = torch.nn.Linear(3, 2), "f32 x[4][3]=-3..3"
    step = trainer(model, torch.optim.SGD(model.parameters(), 0.1))
    ls.check(lambda x: [step(+x), None][1], lambda x: [step(x), None][1], inputs, cases=10)
    with pytest.raises(ls.Inconclusive, match="nothing was compared"):
        ls.check(lambda x: [model(x), None][1], lambda x: [model(-x), None][1], inputs, cases=10)


def test_weights_that_cannot_be_compared_are_no_pass_and_are_put_back():
    class Trainer:
        def __init__(self):
            self.model = torch.nn.Linear(3, 2)
            self.optimiser = torch.optim.Adam(self.model.parameters(), 0.1)

        def step(self, x):
            return trainer(self.model, self.optimiser)(x)

    held = Trainer()
    before = held.model.weight.detach().clone()
    with pytest.raises(ls.Inconclusive, match="varies"):
        ls.assert_match(held.step, lambda x: held.step(x), args=(X,))
    assert held.model.weight.equal(before)
    assert not held.optimiser.state


def test_buffers_are_compared_beside_named_globals():
    usual, other = torch.nn.BatchNorm1d(3), torch.nn.BatchNorm1d(3, momentum=0.5)
    sides = lambda x: usual(x), lambda x: other(x)
    assert caught_at(ls.assert_match, *sides, args=(X,), globals=["CALLS"]) == "running_mean"


def test_gradients_are_taken_in_inference_mode_too():
    with torch.inference_mode():
        ls.assert_match(lambda x: x * 2, lambda x: x + x, args=(X,), grad=True)
        caught_at(ls.assert_match, lambda x: x * 2, lambda x: x + x.detach(), args=(X,), grad=True)
