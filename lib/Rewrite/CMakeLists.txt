add_library(spvfitRewrite INTERFACE)
add_library(spvfit::Rewrite ALIAS spvfitRewrite)
