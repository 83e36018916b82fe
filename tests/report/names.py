NAMES = ["<script>", "=1+1", "a_b%", "$x$", "遺伝子"]
DATASET = "<script>$x$ 遺伝子 a_b%"
LONG = "WIDE_and_long_name_without_any_break_in_it_"
