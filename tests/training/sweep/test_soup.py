import torch

from riffle.training.sweep.soup import Soup, restore, weights_of


def test_the_soup_is_the_mean_and_blending_only_previews_it():
    models = [torch.nn.Linear(3, 3) for _ in range(4)]
    weights = torch.stack([model.weight.detach().clone() for model in models])
    soup = Soup()
    for name, model in zip("abc", models, strict=False):
        soup.add(name, model)
    soup.blend_into(models[3])
    torch.testing.assert_close(models[3].weight, weights.mean(0))
    torch.testing.assert_close(soup.weights["weight"], weights[:3].mean(0))


def test_a_copy_outlives_training_and_restores_tied_weights():
    model = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.Linear(2, 2))
    model[1].weight = model[0].weight
    before, saved = model[0].weight.detach().clone(), weights_of(model)
    torch.nn.init.zeros_(model[0].weight)
    restore(model, saved)
    assert model[1].weight is model[0].weight
    assert torch.equal(model[1].weight, before)
