"""From a source to a suggestion: what people wrote, the model, the glossary and the checks."""
