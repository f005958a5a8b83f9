"""What a lesson can ask for by name. Reading the course loads none of it."""

EXPERIMENTS = (
    *("xor", "counter", "untrained_counter"),
    *("digits_20", "digits_200", "digits_2000"),
    *("leaning_right", "leaning_both", "marked"),
)

# Each group is measured by the function of that name in `facts`.
FACTS = {
    "slope": (
        *(f"cost_{weight}" for weight in range(7)),
        *("best_weight", "least_cost", "gradient_1"),
        *(f"{rate}_{step}" for rate in ("small", "good", "large") for step in (1, 2, 3, 10)),
    ),
    "xor": ("xor_parameters", "xor_rounds"),
    "counter": (
        *("counter_parameters", "counter_rounds", "counter_rows", "counter_cells"),
        *(f"three_{segment}" for segment in "abcdefg"),
    ),
    "digits": (
        *("parts_score", "parts_parameters", "parts_detectors", "parts_named"),
        *("ordinary_score", "ordinary_detectors"),
        *(f"{part}_{digit}" for part in ("upper", "lower", "line") for digit in (1, 6, 8, 9)),
    ),
    "by_heart": tuple(
        f"{part}_{n}" for part in ("learned", "tested", "gap") for n in (20, 200, 2000)
    ),
    "bias": (
        *("biased_left", "biased_right", "mixed_left", "mixed_right"),
        *("marked_learned", "marked_fooled", "marked_sevens"),
    ),
    "gestures": ("gesture_recordings", "gesture_features", "gesture_parameters", "gesture_score"),
    "words": (
        *("after_th", "after_th_e", "chance_th_e"),
        *("alice_letters", "alice_weights", "alice_network", "alice_counting"),
    ),
}
