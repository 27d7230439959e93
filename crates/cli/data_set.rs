//! The input of the tools that take either matrices or trees.

use itertools::{Either, Itertools};
use sneath_error::Result;
use sneath_io::{Input, Kind};
use sneath_matrix::{Matrix, Reader};
use sneath_tree::{Tree, path_lengths};

/// Distances, as such or as the paths of a tree.
pub enum DataSet {
    Matrix(Matrix),
    Tree(Tree),
}

impl DataSet {
    /// The trees of `input` if it holds trees, and otherwise what `matrices` reads from it.
    pub fn read(
        mut input: Input,
        matrices: &dyn Fn(Input) -> Reader<f64>,
    ) -> Result<impl Iterator<Item = Result<Self>> + Send + use<>> {
        Ok(match Kind::of_content(&mut input)? {
            Kind::Tree => Either::Left(sneath_tree::Reader::new(input).map_ok(Self::Tree)),
            _ => Either::Right(matrices(input).map_ok(Self::Matrix)),
        })
    }

    /// The matrix, or the tree's path lengths.
    pub fn into_matrix(self) -> Result<Matrix> {
        match self {
            Self::Matrix(matrix) => Ok(matrix),
            Self::Tree(tree) => path_lengths(&tree),
        }
    }
}

/// The items of a reader, or the one error of opening it.
pub fn or_error<T>(
    reader: Result<impl Iterator<Item = Result<T>>>,
) -> impl Iterator<Item = Result<T>> {
    std::iter::once(reader).flatten_ok().map(Result::flatten)
}
