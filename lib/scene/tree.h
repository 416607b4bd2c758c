/* A bounding volume hierarchy with four children to a node, which a ray tests at once. */
#ifndef FX_SCENE_TREE_H
#define FX_SCENE_TREE_H

#include "scene/shape.h"

enum { FX_MAX_SHAPES = 8192, FX_FORKS = 4 };

struct fx_node {
	_Alignas(16) float planes[6][FX_FORKS]; /* low x, high x, low y and so on, of each child */
	int child[FX_FORKS];                    /* a node, or ~n for shape n */
};

/* Several trees over one list of shapes. */
struct fx_forest {
	struct fx_shape shapes[FX_MAX_SHAPES];
	struct fx_node nodes[FX_MAX_SHAPES];
	int shape_count, node_count;

	/* For growing only. */
	struct fx_leaf {
		struct fx_bounds bounds;
		int shape;
	} leaves[FX_MAX_SHAPES];
};

/* Grows a tree over `count` shapes from `first` on, and returns its root. */
int fx_tree_grow(struct fx_forest *forest, int first, int count);

/*
 * The nearest shape that the ray meets before *t, which it updates, or -1. With `any`, the first
 * one found will do.
 */
int fx_tree_hit(
    const struct fx_forest *forest, int root, const struct fx_ray *ray, bool any, float *t);

#endif
