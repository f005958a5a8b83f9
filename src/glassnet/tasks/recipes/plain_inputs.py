from glassnet.tasks.recipes.defaults import suited_to as suited_to
