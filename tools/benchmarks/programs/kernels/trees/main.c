#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
    struct Node *left, *right;
} Node;

static Node *grow(int depth) {
    Node *node = malloc(sizeof(Node));
    node->left = depth == 0 ? NULL : grow(depth - 1);
    node->right = depth == 0 ? NULL : grow(depth - 1);
    return node;
}

static int size(const Node *node) {
    return node->left == NULL ? 1 : 1 + size(node->left) + size(node->right);
}

static void release(Node *node) {
    if (node->left != NULL) {
        release(node->left);
        release(node->right);
    }
    free(node);
}

int main(void) {
    Node *kept = grow(16);
    for (int depth = 4; depth <= 16; depth += 4) {
        int nodes = 0;
        for (int round = 0; round < 1 << (21 - depth); round++) {
            Node *tree = grow(depth);
            nodes += size(tree);
            release(tree);
        }
        printf("%d %d\n", depth, nodes);
    }
    printf("%d\n", size(kept));
}
