using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

var dice = new Dice();
var words = dice.Words(1000);
string[] starts = ["# ", "### ", "- ", "- ", "- ", "    ", "", "", "", "\n"];
string[] marks = [" ", " ", " ", " ", " ", " *", " < ", " & "];
var documents = new List<string>();
for (int number = 0; number < 200; number++) {
    var document = new StringBuilder();
    for (int line = 0; line < 100; line++) {
        document.Append(starts[dice.Below(10)]);
        for (int i = 2 + dice.Below(14); i > 0; i--) document.Append(words[dice.Skewed(1000)]).Append(marks[dice.Below(8)]);
        document.Append('\n');
    }
    documents.Add(document.ToString());
}
int size = 0;
for (int round = 0; round < 80; round++) size += documents.Sum(document => HtmlOf(BlocksOf(document)).Length);
Console.WriteLine(size);

static List<Block> BlocksOf(string document) {
    var blocks = new List<Block>();
    foreach (var line in document.Split('\n')) {
        if (line.StartsWith('#')) {
            int level = line.IndexOf(' ');
            blocks.Add(new Heading(level, line[(level + 1)..]));
        } else if (line.StartsWith("- ", StringComparison.Ordinal)) {
            if (blocks is [.., Items items]) items.All.Add(line[2..]);
            else blocks.Add(new Items([line[2..]]));
        } else if (line.StartsWith("    ", StringComparison.Ordinal)) {
            blocks.Add(new Code(line.Trim()));
        } else if (line != "") {
            blocks.Add(new Paragraph(line));
        }
    }
    return blocks;
}

static void Inline(string text, StringBuilder html) {
    bool isBold = false;
    foreach (char c in text) {
        switch (c) {
            case '*': html.Append(isBold ? "</b>" : "<b>"); isBold = !isBold; break;
            case '<': html.Append("&lt;"); break;
            case '&': html.Append("&amp;"); break;
            default: html.Append(c); break;
        }
    }
}

static string HtmlOf(List<Block> blocks) {
    var html = new StringBuilder();
    foreach (var block in blocks) {
        switch (block) {
            case Heading(var level, var text): html.Append($"<h{level} id=\"{text.Replace(" ", "-")}\">{text}</h{level}>\n"); break;
            case Code(var text): html.Append($"<pre>{text.Replace("<", "&lt;")}</pre>\n"); break;
            case Paragraph(var text): html.Append("<p>"); Inline(text, html); html.Append("</p>\n"); break;
            case Items(var items):
                html.Append("<ul>");
                foreach (var item in items) { html.Append("<li>"); Inline(item, html); html.Append("</li>"); }
                html.Append("</ul>\n");
                break;
        }
    }
    return html.ToString();
}

abstract record Block;
sealed record Heading(int Level, string Text) : Block;
sealed record Items(List<string> All) : Block;
sealed record Code(string Text) : Block;
sealed record Paragraph(string Text) : Block;
