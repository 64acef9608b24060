// Adds up each row of i64.
func.func @row_sums(%values: tensor<16x40xi64>, %sums: tensor<16xi64>) -> tensor<16xi64> {
  %result = linalg.reduce { arith.addi }
      ins(%values : tensor<16x40xi64>) outs(%sums : tensor<16xi64>) dimensions = [1]
  return %result : tensor<16xi64>
}
