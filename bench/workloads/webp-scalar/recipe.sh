# The source and inputs of webp-simd, built without SIMD.
SRC=$SRC/../webp-simd
eval "$(sed 's/ -msimd128//' "$SRC/recipe.sh")"
