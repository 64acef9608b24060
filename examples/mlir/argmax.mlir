// The largest value of each row, and its first position as an i64.
func.func @argmax(%values: tensor<16x33xf32>, %best: tensor<16xf32>, %where: tensor<16xi64>)
    -> (tensor<16xf32>, tensor<16xi64>) {
  %found:2 = linalg.generic {
      indexing_maps = [affine_map<(r, c) -> (r, c)>, affine_map<(r, c) -> (r)>,
                       affine_map<(r, c) -> (r)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%values : tensor<16x33xf32>) outs(%best, %where : tensor<16xf32>, tensor<16xi64>) {
  ^bb0(%value: f32, %largest: f32, %position: i64):
    %column = linalg.index 1 : index
    %here = arith.index_cast %column : index to i64
    %wins = arith.cmpf ogt, %value, %largest : f32
    %next = arith.select %wins, %value, %largest : f32
    %at = arith.select %wins, %here, %position : i64
    linalg.yield %next, %at : f32, i64
  } -> (tensor<16xf32>, tensor<16xi64>)
  return %found#0, %found#1 : tensor<16xf32>, tensor<16xi64>
}
