// Adds a row of scores to running totals, except in the lanes that are padding.
// `mlir-opt-22 --canonicalize` changes what it computes; the tutorial finds out where.
func.func @update(%scores: vector<1x8xf32>, %totals: vector<8xf32>, %valid: vector<8x1xi1>,
                  %tile: vector<4x4x4xf32>) -> (vector<8xf32>, vector<4x4x4xf32>) {
  %rolled = vector.transpose %tile, [2, 0, 1] : vector<4x4x4xf32> to vector<4x4x4xf32>
  %swapped = vector.transpose %rolled, [0, 2, 1] : vector<4x4x4xf32> to vector<4x4x4xf32>
  %squared = arith.mulf %swapped, %swapped : vector<4x4x4xf32>
  %lanes = vector.transpose %scores, [1, 0] : vector<1x8xf32> to vector<8x1xf32>
  %negated = arith.negf %lanes : vector<8x1xf32>
  %updated = vector.mask %valid {
    vector.multi_reduction <add>, %negated, %totals [1] : vector<8x1xf32> to vector<8xf32>
  } : vector<8x1xi1> -> vector<8xf32>
  %back = vector.transpose %squared, [1, 2, 0] : vector<4x4x4xf32> to vector<4x4x4xf32>
  %result = vector.transpose %back, [1, 0, 2] : vector<4x4x4xf32> to vector<4x4x4xf32>
  return %updated, %result : vector<8xf32>, vector<4x4x4xf32>
}
