// T4 clones: functions that do the same job with little syntax in common. Each function is encoded once by
// pass 1 of the network, and an HNSW graph finds its nearest neighbours.
#pragma once

#include <vector>

#include "clones/groups.h"
#include "tbcnn/model.h"

namespace dejabug {

// For CorpusOptions. Throws Error unless the model's pass 1 gives searchable vectors. The model must outlive
// it.
Embedder embedder_of(const Model& model);

// Pairs that the network calls clones and the exact measure does not, the likeliest first.
Clones semantic_clones(const Corpus& corpus, const Model& model, Noises noises);

// From -1 to 1.
double cosine(const Embedding& a, const Embedding& b);

}  // namespace dejabug
