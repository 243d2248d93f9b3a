// Each of these differs after its pass only in what the source leaves open.
// TEST: check %s --opt mlir-opt-22 -e pole -- --convert-complex-to-llvm
// SHOWS: verdict: agree
// TEST: check %s --opt mlir-opt-22 -e no_dimension -- --canonicalize
// SHOWS: set aside
// SHOWS: verdict: agree
// TEST: check %s --opt mlir-opt-22 -e largest -- --convert-vector-to-llvm=vector-contract-lowering=outerproduct
// SHOWS: verdict: agree
// TEST: check %s --opt mlir-opt-22 -e rectify -- --convert-arith-to-spirv
// SHOWS: verdict: agree
// TEST: check %s --opt mlir-opt-21 -e first_of_tiles -- --canonicalize
// SHOWS: verdict: agree
func.func @pole(%a: complex<f32>, %b: complex<f32>) -> complex<f32> {
  %quotient = complex.div %a, %b : complex<f32>
  %nothing = complex.sub %quotient, %b : complex<f32>
  %r = complex.div %b, %nothing : complex<f32>
  return %r : complex<f32>
}

func.func @no_dimension(%v: vector<2xi32>, %acc: vector<2xi32>) -> vector<2xi32> {
  %r = vector.multi_reduction <add>, %v, %acc [] : vector<2xi32> to vector<2xi32>
  return %r : vector<2xi32>
}

func.func @largest(%a: vector<2x8xf32>, %b: vector<8xf32>, %acc: vector<2xf32>) -> vector<2xf32> {
  %r = vector.contract {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxnumf>
  } %a, %b, %acc : vector<2x8xf32>, vector<8xf32> into vector<2xf32>
  return %r : vector<2xf32>
}

func.func @rectify(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = arith.maximumf %x, %zero : f32
  return %r : f32
}

func.func @first_of_tiles(%tiles: tensor<?x2xi8>, %all: tensor<?xi8>, %n: index) -> tensor<?xi8> {
  %plain = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %all : tensor<?x2xi8> -> tensor<?xi8>
  %first = tensor.extract_slice %plain[0] [%n] [1] : tensor<?xi8> to tensor<?xi8>
  return %first : tensor<?xi8>
}
